import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

/** The folders of `src/`, lowest first. Each imports only those before it. */
const LAYERS = ["ui", "api", "state", "plugins", "features", "shell"];

/** The layers that may hold state outside a component. */
const STATEFUL = ["ui", "state"];

const SYNTAX = [
  {
    selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
    message: "Cells, names and replies must stay text.",
  },
  {
    // no-restricted-imports does not see import().
    selector: "ImportExpression:not([source.value=/^\\.\\u002F/])",
    message: "Load lazily only from this folder.",
  },
];

const NO_STORES = {
  group: ["zustand"],
  message: "Add a field to one of the stores in src/state.",
};

const NO_GLOBALS = {
  selector:
    ":matches(Program, ExportNamedDeclaration) > VariableDeclaration[kind='let']",
  message: "Keep state in a component, or in one of the stores in src/state.",
};

function restrictLayer(layer, index) {
  const stateless = !STATEFUL.includes(layer);
  const patterns = [
    {
      group: [...LAYERS.slice(index).map((name) => `@/${name}`), ".."],
      message: `Import from this folder by "./", or from a layer below ${layer}. See docs/web-development.md.`,
    },
    ...(stateless ? [NO_STORES] : []),
  ];
  return {
    files: [`src/${layer}/**`],
    rules: {
      "no-restricted-imports": ["error", { patterns }],
      "no-restricted-syntax": [
        "error",
        ...SYNTAX,
        ...(stateless ? [NO_GLOBALS] : []),
      ],
    },
  };
}

export default defineConfig(
  { ignores: ["dist", "test-results", "src/api/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**"],
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": ["error", ...SYNTAX],
    },
  },
  LAYERS.map(restrictLayer),
);
