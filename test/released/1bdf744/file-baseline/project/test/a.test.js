test.skip.skip.skip("one", () => {
  expect(1).toBe(1);
});
