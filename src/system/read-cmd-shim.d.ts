// The package ships no types.
declare module "read-cmd-shim" {
  const readCmdShim: { sync(shim: string): string };
  export default readCmdShim;
}
