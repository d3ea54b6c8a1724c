import { Findings } from '../config/files/reader.ts'
import { loadConfiguration } from '../config/load.ts'
import type { Configuration, Environment, LoadOptions } from '../config/types.ts'
import { LoadError, problem } from '../events/problem.ts'
import { frontmatterHandlers, homeOf } from './frontmatter.ts'
import type { Target } from './target.ts'

/** Reads all that Claude Code would find on this machine, from `projectDir`. */
export async function openMachine(
  projectDir: string,
  env: Environment,
  trustProject: boolean,
): Promise<Target> {
  const loaded = load({ discover: true, trustProject, projectDir, env })
  if (loaded instanceof LoadError) {
    return { plugins: [], settings: [], handlers: [], env, documents: [], problems: loaded.problems }
  }
  const findings = new Findings()
  const homes = [
    ...loaded.folders.map(({ path, kind }) => ({ root: path, manifest: {}, source: { scope: kind } })),
    ...loaded.plugins.map(homeOf),
  ]
  const inFrontmatter = await frontmatterHandlers(homes, findings)
  const switchedOff = loaded.disabled.map(({ handler, why }) =>
    problem('handler-switched-off', handler, `This ${handler.event} handler never runs: ${why}.`),
  )
  return {
    plugins: loaded.plugins,
    settings: loaded.layers,
    handlers: [...loaded.handlers, ...inFrontmatter],
    projectDir,
    env: { ...env, ...loaded.env },
    documents: [...loaded.documents, ...findings.documents],
    problems: [...loaded.problems, ...findings.problems, ...switchedOff],
  }
}

function load(options: LoadOptions): Configuration | LoadError {
  try {
    return loadConfiguration(options)
  } catch (error) {
    if (error instanceof LoadError) return error
    throw error
  }
}
