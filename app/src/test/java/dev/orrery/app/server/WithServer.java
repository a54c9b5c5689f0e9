package dev.orrery.app.server;

import dev.orrery.app.access.Role;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server of its own, and an admin's client. */
abstract class WithServer {
  @TempDir Path folder;
  ServerFixture served;
  ApiClient client;
  Path gate;

  @BeforeEach
  void start() {
    gate = folder.resolve("gate");
    served = new ServerFixture(folder.resolve("data"), "");
    client = served.as(Role.ADMIN);
  }

  void restart(String settings) {
    served.close();
    served = new ServerFixture(folder.resolve("data"), settings);
    client = served.as(Role.ADMIN);
  }

  @AfterEach
  void stop() {
    served.close();
  }
}
