// build.mjs deflates the module and inlines it.
declare module "deflated:*" {
  const deflated: Uint8Array;
  export default deflated;
}
