package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.assertVerifies;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.net.PemFile;
import dev.orrery.dsl.api.net.TlsIdentity;
import dev.orrery.dsl.api.net.TlsTrust;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Nodes in one JVM. What needs a process to die is in {@code bench/chaos}. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterTest {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  @TempDir Path folder;
  private final String url = POSTGRES.newDatabase();
  private EnginesFixture bench;
  private int seed;

  @BeforeEach
  void prepare() throws IOException {
    bench = new EnginesFixture(folder);
    seed = PostgresServer.freePort();
  }

  private Config settings(int port, String more) {
    return ConfigFactory.parseString(
        """
        orrery.resend-interval = 500ms
        orrery.cluster { enabled = true, address = "127.0.0.1:%d", join = ["127.0.0.1:%d"] }
        %s
        """
            .formatted(port, seed, more));
  }

  private Orrery node(String name, int port, String more) {
    return bench.engine(name, PostgresServer.open(url)).config(settings(port, more)).build();
  }

  private static void awaitMembers(Orrery node, int count) throws InterruptedException {
    while (await(node.cluster().nodes()).stream().filter(each -> each.status().equals("up")).count()
        < count) {
      Thread.sleep(20);
    }
  }

  @Test
  void anyNodeAnswersAndProxiesHearAcrossNodes() throws Exception {
    try (Orrery one = node("one", seed, "");
        Orrery two = node("two", PostgresServer.freePort(), "")) {
      awaitMembers(one, 2);
      List<String> waiting = new ArrayList<>();
      for (int n = 0; n < 8; n++) {
        bench.createConsumer(one, "web" + n, "db" + n);
        waiting.add(start(two, "web" + n, "install"));
      }
      for (int n = 0; n < 8; n++) {
        bench.create(two, "db" + n);
        finish(two, start(one, "db" + n, "install"));
        assertThat(await(one.deployments().instances("db" + n)))
            .map(NodeInstanceInfo::state)
            .containsExactly(InstanceState.STARTED);
      }
      waiting.forEach(id -> finish(one, id));

      assertThat(bench.runs()).hasSize(8).contains("one", "two");
      assertVerifies(two, "web0");
    }
  }

  @Test
  void aScheduleFiresOnceAndItsChildrenRunOnAnyNode() throws Exception {
    try (Orrery one = node("one", seed, "");
        Orrery two = node("two", PostgresServer.freePort(), "")) {
      awaitMembers(one, 2);
      bench.create(one, "db");
      bench.createParent(one, "parent", "db");
      Routine install =
          Routine.of("install", Timing.once(Instant.now().plusSeconds(2)))
              .withSlip(Duration.ofHours(1));
      await(two.schedules().create("parent", "first", install, EnginesFixture.USER));
      // News from a node that has just joined may be lost, and the leader would then look only
      // after 30 s.
      bench.create(one, "idle");
      Routine refused = Routine.of("heal", Timing.once(Instant.now().plusSeconds(2)));
      await(one.schedules().create("idle", "reminder", refused, EnginesFixture.USER));
      while (await(two.executions().list("parent")).isEmpty()) {
        Thread.sleep(20);
      }
      finish(two, await(two.executions().list("parent")).get(0).id());

      assertThat(await(one.executions().list("parent")))
          .filteredOn(each -> each.workflowId().equals("install"))
          .hasSize(1);
      assertThat(bench.runs()).hasSize(EnginesFixture.CHILDREN);
      assertVerifies(one, "parent");
    }
  }

  @Test
  void aNodeThatLeavesLetsItsOperationEnd() throws Exception {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
    Orrery one =
        bench
            .engine(
                PostgresServer.open(url),
                invocation -> {
                  begun.complete(true);
                  mayEnd.join();
                  return Outcome.done();
                })
            .config(settings(seed, ""))
            .build();
    bench.create(one, "shop");
    String install = start(one, "shop", "install");
    begun.join();
    try (one;
        Orrery two = node("two", PostgresServer.freePort(), "")) {
      awaitMembers(two, 2);
      CompletableFuture<Void> left = CompletableFuture.runAsync(one::close);
      assertThatThrownBy(() -> left.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
      mayEnd.complete(true);
      left.join();

      finish(two, install);
      assertThat(bench.runs()).isEmpty();
    }
  }

  @Test
  void aNodeThatLeavesStoresTheWritesOfAnOperationThatDoesNotEnd() throws Exception {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    try (Orrery one =
        bench
            .engine(
                PostgresServer.open(url),
                call -> {
                  call.subject().runner().runtimeProperties().set(ValuePath.of("vm"), Value.of(7));
                  begun.complete(true);
                  assertThatThrownBy(new CountDownLatch(1)::await)
                      .isInstanceOf(InterruptedException.class);
                  return Outcome.failed("stopped");
                })
            .config(settings(seed, "orrery.cluster.drain-time = 200ms"))
            .build()) {
      bench.create(one, "shop");
      start(one, "shop", "install");
      begun.join();
    }

    try (Orrery reader = bench.engine("reader", PostgresServer.open(url)).build()) {
      assertThat(await(reader.deployments().instances("shop")).get(0).runtimeProperties().entries())
          .containsEntry("vm", Value.of(7));
    }
  }

  @Test
  void workPausesWhileTheDatabaseIsAway() throws Exception {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
    try (Orrery one =
        bench
            .engine(
                PostgresServer.open(url),
                invocation -> {
                  bench.runs().add("one");
                  begun.complete(true);
                  mayEnd.join();
                  return Outcome.done();
                })
            .config(settings(seed, ""))
            .build()) {
      bench.create(one, "shop");
      String install = start(one, "shop", "install");
      CompletionStage<ExecutionInfo> ended = one.executions().drive(install);
      begun.join();
      POSTGRES.stop();
      try {
        mayEnd.complete(true);
        assertThatThrownBy(() -> await(one.deployments().instances("shop")))
            .cause()
            .isInstanceOfSatisfying(
                Refusal.class, e -> assertThat(e.reason()).isEqualTo(Refusal.Reason.UNAVAILABLE));
      } finally {
        POSTGRES.start();
      }

      assertThat(await(ended).status()).isEqualTo(ExecutionStatus.TERMINATED);
      assertThat(bench.runs()).hasSize(1);
      assertVerifies(one, "shop");
    }
  }

  @Test
  void aNodeWithAnotherKeyIsRefused() throws Exception {
    node("one", seed, "").close();
    Files.writeString(folder.resolve("key"), Base64.getEncoder().encodeToString(new byte[32]));

    assertThatThrownBy(() -> node("two", seed, ""))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("holds the wrong key");
  }

  @Test
  void aFolderCannotBeSharedAndPlainTcpStaysOnLoopback() {
    assertThatThrownBy(
            () ->
                bench
                    .engine("one", Storages.inFolder(folder.resolve("data")))
                    .config(settings(seed, ""))
                    .build())
        .hasMessageContaining("PostgreSQL");
    try (Storage storage = PostgresServer.open(url)) {
      assertThatThrownBy(
              () ->
                  bench
                      .engine("one", storage)
                      .config(settings(seed, "orrery.cluster.address = \"192.0.2.1:7355\""))
                      .build())
          .hasMessageContaining("orrery.cluster.tls");
    }
  }

  @Test
  void onlyMembersWithTheRoleHostDeploymentsInTheApplicationsCluster() throws Exception {
    Config role = ConfigFactory.parseString("orrery.cluster { enabled = true, role = worker }");
    ActorSystem<Void> front = member(seed, "front");
    ActorSystem<Void> back = member(0, "worker");
    try (Orrery asked =
            bench
                .engine("front", PostgresServer.open(url))
                .actorSystem(front)
                .config(role)
                .build();
        Orrery worker =
            bench.engine("back", PostgresServer.open(url)).actorSystem(back).config(role).build()) {
      for (int n = 0; n < 6; n++) {
        bench.create(asked, "shop" + n);
        finish(asked, start(asked, "shop" + n, "install"));
      }
      assertThat(bench.runs()).hasSize(6).containsOnly("back");
      assertVerifies(worker, "shop0");

      // Far more than this cluster's frames hold.
      Value.Dict large =
          Value.Dict.EMPTY
              .with("operation", Value.of("cloudify.interfaces.lifecycle.create"))
              .with(
                  "operation_kwargs",
                  Value.Dict.EMPTY.with("doc", Value.of("\"😀\"".repeat(100_000))));
      ExecutionInfo started =
          await(
              asked
                  .executions()
                  .start(
                      ExecutionRequest.of("shop0", "execute_operation", "ann")
                          .withParameters(Arguments.of(large))));
      assertThat(started.parameters().entries()).containsAllEntriesOf(large.entries());
    } finally {
      for (ActorSystem<Void> system : List.of(back, front)) {
        system.terminate();
        await(system.getWhenTerminated());
      }
    }
  }

  private ActorSystem<Void> member(int port, String role) {
    String settings =
        """
        pekko.actor.provider = cluster
        pekko.remote.artery.canonical { hostname = 127.0.0.1, port = %d }
        pekko.cluster { roles = [%s], seed-nodes = ["pekko://platform@127.0.0.1:%d"], jmx.enabled = off }
        """;
    return ActorSystem.create(
        Behaviors.empty(),
        "platform",
        ConfigFactory.parseString(settings.formatted(port, role, seed))
            .withFallback(ConfigFactory.load()));
  }

  @Test
  void withTlsOnlyThoseWithACertificateAreHeard() throws Exception {
    Path bundle = pemOf("old-root.crt", "root.crt");
    String tls =
        "orrery.cluster.tls { certificate = \"%1$s\", key = \"%1$s\", authority = \"%2$s\" }";
    try (Orrery one =
            node("one", seed, tls.formatted(pemOf("rsa.crt", "issuer.crt", "rsa.key"), bundle));
        Orrery two =
            node(
                "two",
                PostgresServer.freePort(),
                tls.formatted(pemOf("ec.key", "issuer.crt", "ec.crt"), bundle))) {
      awaitMembers(two, 2);
      bench.create(one, "shop");
      finish(two, start(two, "shop", "install"));

      TlsTrust trust = TlsTrust.of(PemFile.read(bundle));
      PemFile otherName = PemFile.read(pemOf("ed25519.key", "ed25519.crt", "issuer.crt"));
      for (SSLContext context :
          List.of(trust.context(), TlsIdentity.of(otherName, otherName).context(trust))) {
        try (Socket stranger =
            context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), seed)) {
          assertThat(isHungUpOn(stranger)).isTrue();
        }
      }
    }
  }

  /** A node waits for the rest of a frame from anyone whom it accepts. */
  private static boolean isHungUpOn(Socket socket) {
    try {
      socket.setSoTimeout(30_000);
      return socket.getInputStream().read() < 0;
    } catch (IOException e) {
      return !(e instanceof SocketTimeoutException);
    }
  }

  private Path pemOf(String... names) throws IOException {
    Path file = Files.createTempFile(folder, "", ".pem");
    for (String name : names) {
      byte[] block = Files.readAllBytes(Path.of("../dsl/src/test/resources/pem", name));
      Files.write(file, block, StandardOpenOption.APPEND);
    }
    return file;
  }
}
