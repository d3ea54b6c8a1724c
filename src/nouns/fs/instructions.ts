const FRONTMATTER = /^---\r?\n(?:.*\r?\n)*?---(?:\r?\n|$)/
/** A fenced block, which is kept, or a comment that starts a line, which is dropped. An open one runs to the end. */
const BLOCK =
  /^ {0,3}(?:(```|~~~)[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|<!--[\s\S]*?(?:-->(?:\r?\n)*|(?![\s\S])))/gm
const CODE_SPAN = /`[^`\n]*`/g
const IMPORT = /(?<!\S)@((?:\\ |[^\s\\#\0]){1,255})/g

/** An instruction file's text without its frontmatter and comments, and the `@path` imports outside its code. */
export function readInstructions(text: string): { content: string; imports: string[] } {
  const body = text.replace(FRONTMATTER, '')
  const prose = body.replace(BLOCK, '').replace(CODE_SPAN, '')
  return {
    content: body.replace(BLOCK, (block, fence) => (fence || !block.includes('-->') ? block : '')),
    imports: [...prose.matchAll(IMPORT)].map(([, path = '']) => path.replaceAll('\\ ', ' ')),
  }
}
