/** By tarball and never by name: on the registry, the @seen scope is not ours. */
export function howToInstall(name: string): string {
  return `In a checkout of seen run \`npm run pack\`, then in this project \`npm install CHECKOUT/dist/seen-${name}-*.tgz\``;
}
