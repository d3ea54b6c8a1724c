#!/usr/bin/env node
import { join } from 'node:path'
import { requireCompiled } from '../system/bytecode.ts'

const { main } = requireCompiled(join(__dirname, 'main.cjs')) as typeof import('./main.ts')
main(() => import('./dev.ts'))
