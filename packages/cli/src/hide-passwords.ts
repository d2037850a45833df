const URL_WITH_PASSWORD = /(postgres(?:ql)?:\/*)(?:.*:.*@|.*password=).*/is;

/** A message without the database URLs of the command line that hold a password: one may stand where a path belongs. */
export function hidePasswords(message: string, argv: readonly string[]): string {
  return argv.reduce((text, argument) => {
    const [url, scheme] = URL_WITH_PASSWORD.exec(argument) ?? [];
    return url === undefined ? text : text.replaceAll(url, `${scheme}…`);
  }, message);
}
