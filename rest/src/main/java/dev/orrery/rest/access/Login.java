package dev.orrery.rest.access;

/** Credentials that were accepted, and may be revoked while a request still rests on them. */
public interface Login {
  AuthenticatedUser who();

  /** It may block. */
  boolean isStillValid();

  /** One that nothing revokes. */
  record Lasting(AuthenticatedUser who) implements Login {
    @Override
    public boolean isStillValid() {
      return true;
    }
  }
}
