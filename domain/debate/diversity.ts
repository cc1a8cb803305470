/** Below this, the opening positions were much alike. */
export const LOW_DIVERSITY = 0.6;
