// Plugins for esbuild that keep rarely used code out of a bundle's start.
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";

const require = createRequire(import.meta.url);

/**
 * Replaces `module`, which is a package or a file of src/, by stubs of its `functions`. Each loads `target` when it is
 * called, which most commands never do.
 */
export function loadOnFirstCall({ module, target, functions }) {
  const stubs = functions.map(
    (name) => `export function ${name}(...args) { return require("${target}").${name}(...args); }`,
  );
  const namespace = `lazy ${module}`;
  const isModule = ({ path, resolveDir }) =>
    path === module || resolve(resolveDir, path) === resolve("src", module);
  return {
    name: namespace,
    setup({ onResolve, onLoad }) {
      // What the stubs require is left to the run time.
      onResolve({ filter: /.*/, namespace }, ({ path }) => ({ path, external: true }));
      onResolve({ filter: new RegExp(`${basename(module)}$`), namespace: "file" }, (imported) =>
        isModule(imported) ? { path: target, namespace } : undefined,
      );
      onLoad({ filter: /.*/, namespace }, () => ({ contents: stubs.join("\n") }));
    },
  };
}

/** The same for all functions of a package. Its classes and constants start with a capital, and get no stub. */
export function loadPackageOnFirstCall(module, target = module) {
  const isFunctionName = (name) => /^[a-z]\w+$/.test(name) && name !== "default";
  const functions = Object.keys(require(module)).filter(isFunctionName);
  return loadOnFirstCall({ module, target, functions });
}

/** Leaves each `import()` that matches to another file of dist/. */
export function importFromOtherBundle(filter, target) {
  const redirect = ({ kind }) =>
    kind === "dynamic-import" ? { path: target, external: true } : undefined;
  return {
    name: `${filter} from ${target}`,
    setup: ({ onResolve }) => onResolve({ filter }, redirect),
  };
}
