import iconv from 'iconv-lite';
import { runInNewContext } from 'node:vm';
import type { Address } from 'postal-mime';
import { oneLine } from '../../domain/text/printable';
import { parseDate } from '../dates';
import { decode, WORLDWIDE } from '../decode';
import { damaged } from '../limits';
import type { ContainedFile, ReadDocument } from '../read';
import { writeHtml } from './html';
import { writeRtf } from './rtf/read';
import { Writer } from './writer';

/** A picture in the body that is smaller than this is a logo or an icon. */
const MIN_INLINE_BYTES = 20_000;
const QUOTED = 'quoted';
/** How Outlook and others begin the earlier message, which they do not indent. */
const EARLIER_MESSAGE =
  /^ *(?:-{2,} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d'origine|mensaje original)|begin forwarded message|\*?(?:from|von|de|van|da|差出人|发件人) ?[:：].*\n\*?(?:sent|date|to|gesendet|datum|envoyé|enviado(?: el)?|verzonden|inviato|送信日時|发送时间) ?[:：])/im;

interface Message {
  headers: Record<'From' | 'To' | 'Cc' | 'Date' | 'Subject', string | undefined>;
  html?: string;
  text?: string;
  rtf?: Uint8Array;
  attachments: { name: string; bytes: Uint8Array; isInline: boolean }[];
}

export async function readEml(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const { default: PostalMime } = await import('postal-mime');
  const withLineFeeds = bytes.includes(0x0a) ? bytes : bytes.map((byte) => (byte === 0x0d ? 0x0a : byte));
  const mail = await PostalMime.parse(withLineFeeds, { forceRfc822Attachments: true }).catch((error: unknown) => {
    throw damaged(name, error);
  });
  if (!mail.from && !mail.subject && !mail.date) throw damaged(name, 'it has no sender, subject or date');
  const people = (list: Address[] = []): string =>
    list
      .flatMap((one) => one.group ?? [one])
      .map((one) => person(one.name, one.address))
      .join(', ');
  const sent = mail.headers.find(({ key }) => key === 'date')?.value;
  return written(name, {
    headers: {
      From: people(mail.from && [mail.from]),
      To: people(mail.to),
      Cc: people(mail.cc),
      Date: sent,
      Subject: mail.subject,
    },
    html: mail.html,
    text: mail.text,
    attachments: mail.attachments.map(({ filename, mimeType, content, related }, at) => ({
      name:
        filename ??
        `attachment-${at + 1}.${mimeType.replace('rfc822', 'eml').replace('plain', 'txt').split('/').at(-1)}`,
      bytes: typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content),
      isInline: Boolean(related),
    })),
  });
}

export async function readMsg(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const [{ default: MsgReader }, { decompressRTF }, { deEncapsulateSync }] = await Promise.all([
    import('@kenjiuno/msgreader'),
    import('@kenjiuno/decompressrtf'),
    import('rtf-stream-parser'),
  ]);
  const parse = (ansiEncoding = 'cp1252'): Message => {
    const reader = new MsgReader(new Uint8Array(bytes).buffer);
    reader.parserConfig = { ansiEncoding };
    const mail = reader.getFileData();
    if (mail.error) throw new Error(mail.error);
    const own = `cp${mail.messageCodepage ?? mail.internetCodepage}`;
    if (own !== ansiEncoding && iconv.encodingExists(own)) return parse(own);

    const people = (type: string): string =>
      (mail.recipients ?? [])
        .filter(({ recipType = 'to' }) => recipType === type)
        .map((one) => person(one.name, one.smtpAddress ?? one.email))
        .join(', ');
    const rtf = mail.compressedRtf && Buffer.from(decompressRTF([...mail.compressedRtf]));
    // Outlook often keeps a body that was HTML only wrapped in RTF.
    const wrapped = rtf?.subarray(0, 200).includes('\\fromhtml')
      ? String(deEncapsulateSync(rtf, { decode: iconv.decode }).text)
      : undefined;
    const sent = /^Date: *(.+)/im.exec(mail.headers ?? '')?.[1] ?? mail.clientSubmitTime ?? mail.messageDeliveryTime;
    const from = person(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail);
    return {
      headers: { From: from, To: people('to'), Cc: people('cc'), Date: sent, Subject: mail.subject },
      html:
        mail.bodyHtml ??
        (mail.html?.length ? decode(mail.html, name, WORLDWIDE, `cp${mail.internetCodepage}`).text : wrapped),
      text: mail.body,
      rtf,
      attachments: (mail.attachments ?? [])
        .filter((one) => one.dataId !== undefined || one.innerMsgContent)
        .map((one) => {
          const { fileName = one.name ?? 'attachment', content } = reader.getAttachment(one);
          return { name: fileName, bytes: content, isInline: Boolean(one.attachmentHidden ?? one.pidContentId) };
        }),
    };
  };
  let message: Message;
  try {
    // The parser follows the file's own chains of sectors, which in a damaged file can form a loop.
    message = runInNewContext('parse()', { parse }, { timeout: 1500 + Math.ceil(bytes.length / 2000) }) as Message;
  } catch {
    throw damaged(name, 'it cannot be read as an Outlook message');
  }
  if (typeof (message.text ?? '') !== 'string') throw damaged(name, 'its body is not text');
  return written(name, message);
}

/** Exchange's own addresses, which begin with a slash, mean nothing to a reader. */
function person(name = '', address = ''): string {
  return name && address.includes('@') && name !== address ? `${name} <${address}>` : name || address;
}

function written(name: string, { headers, html, text = '', rtf, attachments }: Message): ReadDocument {
  const writer = new Writer(name);
  const kept = attachments.filter(
    (one) => !(one.isInline && one.bytes.length < MIN_INLINE_BYTES && /\.(png|gif|jpe?g)$/i.test(one.name)),
  );
  for (const [field, value] of Object.entries({ ...headers, Attachments: kept.map((one) => one.name).join(', ') }))
    if (value) writer.paragraph(`${field}: ${oneLine(value, 2000)}`);

  let isEarlier = false;
  let before = '';
  const setStatus = (block: string, isQuoted: boolean): void => {
    isEarlier ||= EARLIER_MESSAGE.test(`${before}\n${block.slice(0, 1000)}`);
    before = block.slice(0, 200);
    writer.status = isEarlier || isQuoted ? QUOTED : undefined;
  };
  if (html) writeHtml(writer, html, setStatus);
  else if (rtf && !text.trim()) writeRtf(writer, rtf);
  else {
    const body = text.replace(/\r\n?/g, '\n');
    const cut = EARLIER_MESSAGE.exec(body)?.index ?? body.length;
    for (const block of body.slice(0, cut).split(/\n\n|\n(?!>)(?<=^>.*\n)|\n(?=>)(?<!^>.*\n)/m)) {
      writer.status = block.trimStart().startsWith('>') ? QUOTED : undefined;
      writer.paragraph(block.replace(/^\n+/, '').replace(/^>[> ]*/gm, ''));
    }
    writer.aside(QUOTED, body.slice(cut).replace(/^>[> ]*/gm, ''));
  }
  const files = kept.map(({ name: path, bytes }): ContainedFile => ({
    path,
    size: bytes.length,
    open: async () => bytes,
  }));
  return { ...writer.result(), date: parseDate(/\d\d? \p{L}{3,9} \d{4}/u.exec(headers.Date ?? '')?.[0] ?? ''), files };
}
