const project = (name, include) => ({ test: { name, include: [include], testTimeout: 900_000, hookTimeout: 900_000 } });

// "shipped" installs the package and starts a process for each conformance case, and "agents" runs whole loops on a
// real project, and "hosts" runs real agent hosts. Each takes minutes.
export default {
  test: {
    maxWorkers: "100%",
    projects: [
      project("quick", "test/*.test.js"),
      project("shipped", "test/shipped/*.test.js"),
      project("runtimes", "test/runtimes/*.test.js"),
      project("agents", "test/agents/*.test.js"),
      project("hosts", "test/hosts/*.test.js"),
    ],
  },
};
