/** What the action of a dialog answers with when the dialog has more to show. */
export const STAY_OPEN = Symbol('stay open');
