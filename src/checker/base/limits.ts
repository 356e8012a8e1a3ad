/** Past any of these a file is `invalid`, so that no input can hang a loop. */
export const LIMITS = {
  fileBytes: 32 * 1024 * 1024,
  tasks: 200_000,
  markdownBlocks: 2_000_000,
  nesting: 100,
  yamlNodes: 100_000,
  yamlTokens: 1_000_000,
  aliasGrowth: 100,
} as const;
