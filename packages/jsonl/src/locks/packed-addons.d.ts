/** By platform: the addon, gzipped and in base64. scripts/copy-addons.js writes the module. */
declare const packed: Partial<Record<string, string>>;
export default packed;
