/**
 * The descriptor on which a held interpreter waits. It writes a byte when it is ready, reads one, writes
 * another, and closes it. The end of the stream means that the event will never come, or that the engine died.
 * The number is high so that the interpreter's own descriptors get their usual ones. holds/encodings.py has it too.
 */
export const GATE = 40
