import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const BINARY = process.env.REINS_BIN ?? "../target/debug/reins";

/** The real binary, on a free port and a data folder of its own. */
export class Server {
  url = "";
  /** The printed address, which signs a browser in. */
  link = "";
  private process?: ChildProcess;

  constructor(
    readonly folder: string,
    private readonly environment: Record<string, string>,
  ) {}

  /** Started again, it keeps its port, so that open pages find it. */
  async start(): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const noModel = {
      REINS_MODEL: undefined,
      REINS_BASE_URL: undefined,
      REINS_API_KEY: undefined,
    };
    const child = spawn(
      BINARY,
      ["serve", "--port", port, "--data-dir", this.folder],
      {
        env: { ...process.env, ...noModel, ...this.environment },
        stdio: ["ignore", "pipe", "pipe"],
      },
    );
    this.process = child;
    let log = "";
    child.stderr.on("data", (text) => (log += text));
    this.link = await new Promise((resolve, reject) => {
      child
        .once("error", reject)
        .once("exit", () =>
          reject(new Error(`reins serve ended before it was ready. ${log}`)),
        );
      createInterface(child.stdout).on("line", (line) => {
        const [address] = /http:\S+/.exec(line) ?? [];
        if (address) resolve(address);
      });
    });
    this.url = new URL(this.link).origin;
  }

  /** Kills it, as a power cut would. */
  async stop(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }
}
