// Writes the API's types from the OpenAPI document of a built binary.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import process from "node:process";
import openapi, { astToString } from "openapi-typescript";

const binary = process.env.REINS_BIN ?? "../target/debug/reins";
const document = execFileSync(binary, ["openapi"], { encoding: "utf8" });
const types = await openapi(JSON.parse(document), {
  emptyObjectsUnknown: true,
  defaultNonNullable: false,
});
writeFileSync("src/api/schema.d.ts", astToString(types));
