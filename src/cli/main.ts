#!/usr/bin/env node
import { program } from 'commander'

program.name('hookchain')

program
  .command('test')
  .description("run a mod's *.test.ts and *.test.tsx files")
  .argument('[dir]', "the plugin's folder", '.')
  .option('--filter <name>', 'run only the tests whose name contains this text')
  .option('--watch', 'run again when a file changes')
  .option('--json', 'print the results as JSON')
  .option('--junit [file]', 'write JUnit XML to a file, or to stdout')
  .action(async (dir, options) => {
    const { test } = await import('./test.ts')
    process.exitCode = await test(dir, options)
  })

await program.parseAsync()
