export { LoadError, type Problem } from './events/problem.ts'
