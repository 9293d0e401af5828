/**
 * Bundles an empty module in place of each import that matches.
 * @param {RegExp} filter
 * @returns {import("esbuild").Plugin}
 */
export const emptyModules = (filter) => ({
  name: "empty-modules",
  setup(bundler) {
    const namespace = "empty";
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace }));
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents: "module.exports = {};" }));
  },
});
