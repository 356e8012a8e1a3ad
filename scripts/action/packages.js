// Cuts the lock file down to the packages that building the command needs. The rest, such as the
// test runner, Deno and the linter, is many times their size.

/** What the build needs beside the package's own dependencies. */
const BUILD_TOOLS = ["ajv", "esbuild"];

/** The lock file's key for the package that `name` means inside the package at `folder`. */
function keyOf(packages, folder, name) {
  const key = folder === "" ? `node_modules/${name}` : `${folder}/node_modules/${name}`;
  if (key in packages) return key;
  if (folder === "") return undefined;
  const outer = folder.slice(0, Math.max(0, folder.lastIndexOf("/node_modules/")));
  return keyOf(packages, outer, name);
}

/** A manifest and a lock file for `npm ci`, with the versions and hashes of the whole ones. */
export function packagesForBuild(manifest, lock) {
  const { name, version, type } = manifest;
  const dependencies = { ...manifest.dependencies };
  for (const tool of BUILD_TOOLS) dependencies[tool] = manifest.devDependencies[tool];

  const packages = { "": { name, version, dependencies } };
  const keepNeedsOf = (folder) => {
    const entry = packages[folder];
    for (const needed of Object.keys({ ...entry.dependencies, ...entry.optionalDependencies })) {
      const key = keyOf(lock.packages, folder, needed);
      if (key === undefined || key in packages) continue;
      // Under NODE_ENV=production, npm would leave out what is marked as for development.
      const { dev, devOptional, ...kept } = lock.packages[key];
      packages[key] = kept;
      keepNeedsOf(key);
    }
  };
  keepNeedsOf("");
  return { manifest: { name, version, type, dependencies }, lock: { ...lock, packages } };
}
