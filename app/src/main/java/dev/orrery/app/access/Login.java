package dev.orrery.app.access;

/** Credentials that were accepted, and may be revoked while a request still rests on them. */
public interface Login {
  Identity who();

  /** It may block. */
  boolean isStillValid();

  /** One that nothing revokes. */
  record Lasting(Identity who) implements Login {
    @Override
    public boolean isStillValid() {
      return true;
    }
  }
}
