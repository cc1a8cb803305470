import type { FastifyRequest } from 'fastify';
import { InputError, messageOf } from '../domain/errors';
import { oneLine } from '../domain/text/printable';
import { HttpError } from './errors';
import { FORM_LIMITS, MAX_UPLOAD_BYTES } from './form-limits';

export const MAX_JSON_BYTES = 10_000_000;

const JSON_FIELDS = ['brief', 'scores', 'corrections'];
const TOO_LARGE =
  `A form takes ${FORM_LIMITS.files} files and ${FORM_LIMITS.fields} fields: ${FORM_LIMITS.fileSize / 1e6} MB a file, ` +
  `${FORM_LIMITS.fieldSize / 1e6} MB a field and ${MAX_UPLOAD_BYTES / 1e6} MB in all.`;

export interface Upload {
  name: string;
  bytes: Uint8Array;
}

declare module 'fastify' {
  interface FastifyRequest {
    uploads?: Upload[];
  }
}

function fieldValue(name: string, value: unknown): unknown {
  if (!JSON_FIELDS.includes(name) || typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    throw new InputError(`The form's field "${name}" is not JSON.`);
  }
}

/** Makes a form's fields the body, to be checked as JSON would be. Files stay in memory: a name is only a label. */
export async function readForm(request: FastifyRequest): Promise<void> {
  if (!request.isMultipart()) return;
  const fields = new Map<string, unknown>();
  const uploads: Upload[] = [];
  let room = MAX_UPLOAD_BYTES;
  let reading = '';
  try {
    for await (const part of request.parts()) {
      if (part.type === 'field') {
        if (part.valueTruncated) throw new HttpError(413, TOO_LARGE);
        if (fields.has(part.fieldname)) throw new InputError(`The form has "${oneLine(part.fieldname, 50)}" twice.`);
        fields.set(part.fieldname, fieldValue(part.fieldname, part.value));
        continue;
      }
      reading = part.filename;
      const bytes = await part.toBuffer();
      if (part.file.truncated || (room -= bytes.length) < 0) throw new HttpError(413, TOO_LARGE);
      reading = '';
      // A browser sends a file input that was left empty as a part with no name.
      if (part.filename || bytes.length > 0) uploads.push({ name: part.filename || 'upload', bytes });
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    if ((error as { statusCode?: number }).statusCode === 413)
      throw new HttpError(413, reading ? `${oneLine(reading, 200)} does not fit. ${TOO_LARGE}` : TOO_LARGE);
    throw new InputError(`The form cannot be read: ${messageOf(error)}`);
  }
  request.body = Object.fromEntries(fields);
  request.uploads = uploads;
}
