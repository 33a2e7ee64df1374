// In the bundle, this takes the place of fs-native-extensions' binding.js. See build.mjs.
module.exports = require(`${__dirname}/lock/${process.platform}-${process.arch}.node`);
