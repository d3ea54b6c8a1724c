import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename } from 'node:path'
import { defineConfig } from 'rolldown'
import manifest from './package.json' with { type: 'json' }
import { bytecode } from './scripts/build/bytecode.js'
import { licenses } from './scripts/build/licenses.js'

// Loading one chunk is far quicker than resolving a package, and every command starts with these.
const inlined = [
  '@exodus/bytes',
  '@jridgewell/trace-mapping',
  'commander',
  'fastest-levenshtein',
  'jsonc-parser',
  'valibot',
]
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
const external = id =>
  packages.some(name => !inlined.includes(name) && (id === name || id.startsWith(`${name}/`)))

const adapters = ['ai-sdk', 'audit', 'openai-agents', 'otel', 'pi']

const sources = readdirSync('src', { recursive: true }).map(path => `src/${path}`)
const entries = suffix =>
  sources.filter(path => path.endsWith(suffix)).map(path => [basename(path, suffix), path])

const common = {
  platform: 'node',
  plugins: [licenses('dist/THIRD-PARTY-LICENSES.txt')],
  resolve: { mainFields: ['module', 'main'] },
  transform: { target: 'node20' },
}

const COMMON_JS = { format: 'cjs', strict: true, minify: { compress: false, mangle: false } }

const HOLDS = 'src/classic/ahead/holds'

function emitPythonHold() {
  this.emitFile({ type: 'asset', fileName: 'encodings.py', source: readFileSync(`${HOLDS}/encodings.py`) })
  // A file by this name keeps Python from writing its cache into the installed package.
  this.emitFile({ type: 'asset', fileName: '__pycache__', source: '' })
}

/** Has the command import `dev` from that command's own build. */
const devApart = {
  name: 'dev-apart',
  resolveId: id => (id === './dev.ts' ? { id: './dev.js', external: 'absolute' } : null),
}

rmSync('dist', { recursive: true, force: true })

export default defineConfig([
  {
    ...common,
    input: {
      index: 'src/index.ts',
      terminal: 'src/ui/terminal/index.ts',
      ...Object.fromEntries(adapters.map(name => [name, `src/hosts/${name}/index.ts`])),
    },
    external,
    output: { dir: 'dist', chunkFileNames: '[name]-[hash].js' },
  },
  // Programs are CommonJS, because Node starts that sooner.
  {
    ...common,
    input: { main: 'src/cli/main.ts', 'bridge-resident': 'src/hosts/bridge/resident/main.ts' },
    plugins: [...common.plugins, bytecode()],
    external,
    output: {
      ...COMMON_JS,
      dir: 'dist',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
    },
  },
  {
    ...common,
    input: 'src/cli/launch.ts',
    plugins: [devApart],
    output: { ...COMMON_JS, file: 'dist/cli.cjs' },
  },
  // Ink awaits at its top level, which CommonJS cannot. No other build holds it or React.
  {
    ...common,
    input: { dev: 'src/cli/dev.ts' },
    external: id => external(id) || id === './devtools.js',
    transform: {
      ...common.transform,
      define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': 'undefined' },
    },
    output: { dir: 'dist', chunkFileNames: 'dev-[name]-[hash].js' },
  },
  // An agent runs this at every event, so it shares no chunk with the other programs.
  {
    ...common,
    input: { 'bridge-client': 'src/hosts/bridge/client/main.ts' },
    output: { ...COMMON_JS, dir: 'dist', entryFileNames: '[name].cjs', chunkFileNames: 'bridge-[name].cjs' },
  },
  {
    ...common,
    input: 'src/mods/sandbox/launch.ts',
    output: { ...COMMON_JS, file: 'dist/sandbox/launch.cjs' },
  },
  // The main module of a sandbox process.
  ...entries('.sandbox.ts').map(([name, input]) => ({
    ...common,
    input,
    plugins: [...common.plugins, bytecode('--disallow-code-generation-from-strings')],
    output: { ...COMMON_JS, file: `dist/sandbox/${name}.cjs` },
  })),
  // What holds an interpreter that was started ahead.
  {
    ...common,
    input: { node: `${HOLDS}/node.ts` },
    plugins: [{ name: 'python-hold', buildStart: emitPythonHold }],
    output: { ...COMMON_JS, dir: 'dist/holds', entryFileNames: '[name].cjs' },
  },
  // A script that runs inside a mod's context. It evaluates to the file's default export.
  ...entries('.realm.ts').map(([name, input]) => ({
    ...common,
    input,
    checks: { missingNameOptionForIifeExport: false },
    output: { file: `dist/sandbox/${name}.realm.js`, format: 'iife', strict: true },
  })),
])
