throw new Error('boom')

export default function Unreached() {}
