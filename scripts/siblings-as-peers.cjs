// For tarballs. pnpm looks for a dependency in the registry, but takes a peer from the tarballs installed with it.
function beforePacking(manifest) {
  for (const [name, range] of Object.entries(manifest.dependencies ?? {})) {
    if (!name.startsWith("@seen/")) continue;
    manifest.peerDependencies = { ...manifest.peerDependencies, [name]: range };
    delete manifest.dependencies[name];
  }
  return manifest;
}

module.exports = { hooks: { beforePacking } };
