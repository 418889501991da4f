import { randomBytes } from "node:crypto";

const LINK_MS = 10 * 60_000;
const SESSION_MS = 12 * 3600_000;
/** Long enough for a page to reload. */
const RESUME_MS = 30_000;

export interface Credentials {
  /** Sent with each call. The page holds it in memory only. */
  token: string;
  /** A ticket that carries the session over one reload. A browser may write it to disk, so it soon lapses. */
  resume: string;
}

interface Session extends Credentials {
  expiresAt: number;
  lastUsedAt: number;
}

export type Sessions = ReturnType<typeof createSessions>;

/** Who is signed in. All of it is in memory, so a restart signs everybody out. */
export function createSessions() {
  const links = new Map<string, number>();
  const sessions = new Map<string, Session>();
  const secret = () => randomBytes(32).toString("base64url");

  function forgetExpired(): void {
    for (const [ticket, expiresAt] of links) if (expiresAt <= Date.now()) links.delete(ticket);
    for (const [token, { expiresAt }] of sessions) if (expiresAt <= Date.now()) sessions.delete(token);
  }

  function begin(expiresAt: number): Credentials {
    const credentials = { token: secret(), resume: secret() };
    sessions.set(credentials.token, { ...credentials, expiresAt, lastUsedAt: Date.now() });
    return credentials;
  }

  return {
    issueTicket(): string {
      forgetExpired();
      const ticket = secret();
      links.set(ticket, Date.now() + LINK_MS);
      return ticket;
    },
    /** Spends a link's ticket or a session's `resume`. */
    redeem(ticket: string): Credentials | undefined {
      forgetExpired();
      if (links.delete(ticket)) return begin(Date.now() + SESSION_MS);
      const earlier = [...sessions.values()].find(({ resume }) => resume === ticket);
      if (!earlier || Date.now() - earlier.lastUsedAt > RESUME_MS) return undefined;
      sessions.delete(earlier.token);
      return begin(earlier.expiresAt);
    },
    /** True where the token is that of a live session. */
    use(token: string): boolean {
      forgetExpired();
      const session = sessions.get(token);
      if (session) session.lastUsedAt = Date.now();
      return session !== undefined;
    },
    end(token: string): void {
      sessions.delete(token);
    },
  };
}
