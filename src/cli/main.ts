import { Argument, type Command, InvalidArgumentError, Option, program } from 'commander'
import manifest from '../../package.json' with { type: 'json' }

// Each command's code loads only when it runs, so this file holds names and flags alone.

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}

function toSeconds(value: string): number {
  if (!(Number(value) > 0)) throw new InvalidArgumentError('Give a number of seconds above 0.')
  return Number(value)
}

/** Adds the flags that `SourceFlags` describes. */
function withSources(command: Command): Command {
  return command
    .option('--plugin <dir>', 'load a plugin folder; repeat it for more', collect)
    .option('--settings <file>', 'load a settings file; repeat it for more', collect)
    .option('--managed-settings <file>', "load an organization's settings", collect)
    .option('--discover', 'also load what Claude Code would find on this machine')
    .option('--trust-project', "with --discover, also load the project's own hooks")
    .option('--fail-closed', 'let a hook that fails refuse')
    .option('--cwd <dir>', 'the folder that the agent works in')
    .option('--data-dir <dir>', "where $.store and plugins' data live")
}

/** A command about a bridge, with the flags that `BridgeFlags` describes. */
function bridgeCommand(name: string): Command {
  return program
    .command(name)
    .addArgument(new Argument('<agent>', 'the coding agent').choices(['codex', 'gemini']))
    .option('--plugin <dir>', 'a plugin folder; repeat it for more', collect)
    .option('--settings <file>', 'a settings file; repeat it for more', collect)
    .option('--managed-settings <file>', "an organization's settings", collect)
    .option('--data-dir <dir>', "where the bridge's configuration, the log and plugins' data live")
}

program
  .name('hookchain')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.')

withSources(program.command('run'))
  .description('fire one event through real hooks and explain the result')
  .argument('<event>', 'a mod event such as tool.call, or a classic one such as PreToolUse')
  .argument('[key=value...]', 'fields of the event; those left out get realistic values')
  .option('--input <json>', 'the fields as a JSON object, or - to read it from stdin')
  .option('--result <value>', 'what the stand-in beneath the hooks answers, as JSON or text')
  .option('--with-session', 'also run the hooks of the start and end of a session')
  .option('--wait', 'wait for background hooks')
  .option('--json', 'print { event, outcome, steps, problems }')
  .addHelpText(
    'after',
    `
Examples:
  hookchain run tool.call tool=Bash command='rm -rf build' --plugin ./guards
  hookchain run PreToolUse tool=Write file_path=.env --settings .claude/settings.json

Exit code: 0 went ahead, 2 refused, blocked or stopped, 1 could not run.`,
  )
  .action(async (event, pairs, flags) => {
    const { run } = await import('./run.ts')
    process.exitCode = await run(event, pairs, flags)
  })

program
  .command('test')
  .description("run a plugin's *.test.ts and *.test.tsx files")
  .argument('[dir]', "the plugin's folder", '.')
  .option('--filter <name>', 'run only the tests whose name contains this text')
  .option('--classic', "run the plugin's classic hooks beneath its mod; without a mod they always run")
  .option('--watch', 'run again when a file changes')
  .option('--json', 'print the results as JSON')
  .option('--junit [file]', 'write JUnit XML to a file, or to stdout')
  .action(async (dir, options) => {
    const { test } = await import('./test.ts')
    process.exitCode = await test(dir, options)
  })

program
  .command('init')
  .description('start a plugin, with a guard and its tests')
  .argument('[dir]', "the plugin's folder", '.')
  .option('--classic', 'write a classic hook in place of a mod')
  .action(async (dir, flags) => {
    const { init } = await import('./init.ts')
    process.exitCode = init(dir, flags)
  })

program
  .command('check')
  .description('find what would make a hook silently fail')
  .argument('[path]', 'a plugin, a marketplace, a project or a settings file', '.')
  .option('--discover', 'check all that Claude Code would find on this machine, from that project')
  .option('--probe', "also fire events at the hooks; this runs the plugin's commands")
  .option('--probe-seconds <seconds>', 'the time for probing one hook (default: 15)', toSeconds)
  .option('--trust-project', "with --discover and --probe, also run the project's own hooks")
  .addOption(
    new Option('--tier <tier>', 'where the mods will be seated').choices(['prepend', 'user', 'append']),
  )
  .addOption(
    new Option('--host <name>', 'also report the hooks that can never fire there').choices([
      'ai-sdk',
      'openai-agents',
      'mcp',
      'pi',
      'codex',
      'gemini',
    ]),
  )
  .option('--strict', 'exit 1 on a warning too')
  .option('--json', 'print { problems, inventory }')
  .addOption(new Option('--sarif', 'print SARIF 2.1.0').conflicts('json'))
  .action(async (path, flags) => {
    const { check } = await import('./check.ts')
    process.exitCode = await check(path, flags)
  })

bridgeCommand('install')
  .description('put the hooks behind another coding agent, beside those installed already')
  .option('--fail-closed', 'let a hook that fails refuse')
  .option('--no-fail-closed', 'undo --fail-closed')
  .option('--ask', "put a hook's ask to the person; `gemini -p` then waits for ever")
  .option('--no-ask', 'undo --ask')
  .action(async (agent, flags) => {
    const { install } = await import('./install.ts')
    process.exitCode = await install(agent, flags)
  })

bridgeCommand('uninstall')
  .description('take the hooks named, or the whole bridge, out of an agent')
  .action(async (agent, flags) => {
    const { uninstall } = await import('./uninstall.ts')
    process.exitCode = await uninstall(agent, flags)
  })

bridgeCommand('status')
  .description("tell whether an agent's bridge is in force, and which hooks can never fire there")
  .action(async (agent, flags) => {
    const { status } = await import('./status.ts')
    process.exitCode = await status(agent, flags)
  })

withSources(program.command('mcp'))
  .description('put the hooks in front of an MCP server that speaks on stdio')
  .argument('<server...>', 'the command that starts the server, after --')
  .option(
    '--map <tool=name>',
    'show a tool to hooks under another name, such as run=Bash; repeat it for more',
    collect,
  )
  .option('--name <name>', "hooks see its tools as mcp__NAME__TOOL; default: the server's own name")
  .addHelpText('after', '\nExample:\n  hookchain mcp --plugin ./guards --name files -- node files-server.js')
  .action(async (server, flags) => {
    const { mcp } = await import('./mcp.ts')
    process.exitCode = await mcp(server, flags)
  })

program
  .command('log')
  .description('show what the hooks decided behind other agents and the MCP proxy')
  .argument('[file...]', 'files of the log to read; default: the log in the data folder')
  .option('-n, --last <count>', 'how many decisions to show, or "all"; default: 20, and all in a summary')
  .option('--host <name>', 'only those of one agent, such as codex or mcp')
  .option('--refused', 'only refusals')
  .option('-f, --follow', 'keep showing decisions as they are made')
  .addOption(
    new Option('--summary', 'count them per hook, and list the hooks that never fired').conflicts([
      'follow',
      'refused',
    ]),
  )
  .option('--json', 'print JSON: a line per decision, or one summary')
  .option('--data-dir <dir>', 'the data folder whose log to read')
  .action(async (files, flags) => {
    const { log } = await import('./log.ts')
    process.exitCode = await log(files, flags)
  })

/** `dev` is an ES module, which only the launcher can import. */
export function main(importDev: () => Promise<typeof import('./dev.ts')>): void {
  withSources(program.command('dev'))
    .description('see a plugin work, live, with no model and no account')
    .argument('[dir]', "the plugin's folder (default: the current one, unless a flag names what to load)")
    .option('--real-tools', 'really run Bash, Read, Write, Edit, Glob and Grep')
    .option('--real-model', 'let $.model and prompt handlers make billed requests with ANTHROPIC_API_KEY')
    .action(async (dir, flags) => {
      const { dev } = await importDev()
      process.exitCode = await dev(dir, flags)
    })

  void program.parseAsync()
}
