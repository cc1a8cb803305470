// The page checks these as files are chosen, and the server as they arrive.
export const FORM_LIMITS = { fileSize: 50_000_000, files: 200, fields: 20, fieldSize: 2_000_000, parts: 220 };
export const MAX_UPLOAD_BYTES = 100_000_000;
