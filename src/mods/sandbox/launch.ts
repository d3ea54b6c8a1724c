import { requireCompiled } from '../../system/bytecode.ts'

// The sandbox's main module is named on the command line.
requireCompiled(process.argv[2] as string)
