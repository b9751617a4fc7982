const MAX_MESSAGE_LENGTH = 8192

/** Shortens a text that is too long for a log line, and says how much is missing. */
export function cutMessage(text: string): string {
  if (text.length <= MAX_MESSAGE_LENGTH) return text
  return `${text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed()}… (${text.length - MAX_MESSAGE_LENGTH} more characters)`
}
