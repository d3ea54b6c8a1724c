export type { AuditLine, AuditStep, DecisionLine, HooksLine } from './format.ts'
export { type AuditLog, type AuditOptions, auditLog } from './log.ts'
