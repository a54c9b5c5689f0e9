package dev.orrery.rest.access;

import dev.orrery.api.Requester;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Those who may log in to a server on this store. */
public interface UserStore {
  /** A user, without the password. */
  record Info(String name, Role role, Instant createdAt) {}

  /** The same users, changed in this name. */
  UserStore as(Requester requester);

  CompletionStage<Info> create(String name, Role role, String password);

  /** Also revokes the user's tokens. */
  CompletionStage<Info> setPassword(String name, String password);

  /** In order of name. */
  CompletionStage<List<Info>> list();

  /** Refused for the last admin. */
  CompletionStage<Void> delete(String name);
}
