const project = (name, include) => ({ test: { name, include: [include], testTimeout: 120_000, hookTimeout: 300_000 } });

// "shipped" installs the package and starts a process for each conformance case, which takes minutes.
export default {
  test: {
    maxWorkers: "100%",
    projects: [project("quick", "test/*.test.js"), project("shipped", "test/shipped/*.test.js")],
  },
};
