const UNRESERVED = /[\w.~-]/;
// An escape, a stray "%", or a run of characters that a URL cannot hold as they are.
const RESPELLABLE = /%[0-9a-fA-F]{2}|%|[^\w.~!$&'()*+,;=:@/?%-]+/g;

/** Gives each character one spelling. Works byte by byte, so that text in a legacy encoding stays distinct. */
function speller(plain: string, space: string): (text: string) => string {
  const respell = (found: string): string => {
    if (found[0] !== "%" || found.length === 1) {
      return encodeURIComponent(found.toWellFormed()).replaceAll("%20", space);
    }
    const char = String.fromCharCode(Number.parseInt(found.slice(1), 16));
    if (char === " ") return space;
    return UNRESERVED.test(char) || plain.includes(char) ? char : found.toUpperCase();
  };
  return (text) => text.replace(RESPELLABLE, respell);
}

// A character that is a delimiter in a part stays apart from its escape there: "a%2Fb" is not "a/b" in a path.
export const spellPath: (text: string) => string = speller("!$&'()*,:=@", "%20");
export const spellQuery: (text: string) => string = speller("!$'()*,/:?@", "+");
export const spellFragment: (text: string) => string = speller("!$'()*,:@", "%20");

/** Removes one layer of encoding. Bytes above ASCII stay escaped, which is their canonical spelling anyway. */
export function decodeAscii(text: string): string {
  return text.replace(/%[0-7][0-9a-fA-F]/g, (found) => String.fromCharCode(Number.parseInt(found.slice(1), 16)));
}
