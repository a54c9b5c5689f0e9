package dev.orrery.app.server;

import dev.orrery.rest.access.Role;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server of its own, and an admin's client. */
abstract class WithServer {
  @TempDir Path folder;
  ServerFixture server;
  ApiClient client;
  Path gate;

  @BeforeEach
  void start() {
    gate = folder.resolve("gate");
    server = new ServerFixture(folder.resolve("data"), "");
    client = server.as(Role.ADMIN);
  }

  void restart(String settings) {
    server.close();
    server = new ServerFixture(folder.resolve("data"), settings);
    client = server.as(Role.ADMIN);
  }

  @AfterEach
  void stop() {
    server.close();
  }
}
