// For tarballs. npm asks the registry for every dependency and peer that it lacks, optional ones too, and there the
// @seen scope is not ours. So a tarball names none of the others, and finds them installed beside it.
const FIELDS = ["dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta"];

function beforePacking(manifest) {
  for (const field of FIELDS) {
    for (const name of Object.keys(manifest[field] ?? {})) if (name.startsWith("@seen/")) delete manifest[field][name];
  }
  return manifest;
}

module.exports = { hooks: { beforePacking } };
