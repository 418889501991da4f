/** Thrown in the warm judge, before it has acted on a call, to leave that call to the cold hook. */
export class HandOver extends Error {}
