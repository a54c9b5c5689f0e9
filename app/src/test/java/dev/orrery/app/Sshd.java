package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** OpenSSH's server on loopback, with keys and settings of its own. */
final class Sshd implements AutoCloseable {
  static final String USER = System.getProperty("user.name");

  /** The account that {@link #withAccount} adds. */
  static final String GUEST = "orrery-guest";

  static final String PASSWORD = "gu3st's $ecret";

  private static final Path PROGRAM = Path.of("/usr/sbin/sshd");

  final Path folder;
  final int port;

  /** The private key that it accepts for any user. */
  final Path key;

  private final String address;
  private List<String> wrapper = List.of();
  private Process process;

  Sshd(Path parent, String... settings) throws IOException, InterruptedException {
    this(parent, "127.0.0.1", freePort(), settings);
  }

  private Sshd(Path parent, String address, int port, String[] settings)
      throws IOException, InterruptedException {
    assumeTrue(Files.isExecutable(PROGRAM), "OpenSSH's server is not installed");
    assumeTrue(Files.exists(Path.of("/proc/self")), "the host's processes are looked for in /proc");
    assumeTrue(
        !USER.equals("root") || Files.isDirectory(Path.of("/run/sshd")),
        "as root, sshd needs the folder /run/sshd");
    this.address = address;
    folder = Files.createTempDirectory(parent, "sshd");
    this.port = port;
    Files.createDirectories(folder.resolve("tmp"));
    Files.createDirectories(folder.resolve("home"));
    key = authorize("ed25519", "");
    renewHostKeys();
    Files.writeString(
        folder.resolve("config"),
        String.join("\n", settings)
            + """

            ListenAddress %2$s:%3$d
            HostKey "%1$s/host_ed25519"
            HostKey "%1$s/host_ecdsa"
            AuthorizedKeysFile "%1$s/authorized"
            SetEnv "HOME=%1$s/home" "TMPDIR=%1$s/tmp" ON_HOST=yes
            PidFile none
            StrictModes no
            UsePAM no
            PermitRootLogin prohibit-password
            """
                .formatted(folder, address, port));
  }

  /** One that listens at another loopback address. */
  static Sshd at(String address, int port, Path parent) throws IOException, InterruptedException {
    return new Sshd(parent, address, port, new String[0]);
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /**
   * Gives it an account with a password, which may use sudo. Only the server's own view of {@code
   * /etc} has that.
   */
  Sshd withAccount() throws IOException, InterruptedException {
    Tools.assumeInstalled("unshare", "sudo", "openssl");
    Tools.assumeSucceeds("unshare -m true", "an account for the test needs root");
    Path script =
        Files.writeString(
            folder.resolve("account.sh"),
            """
            set -e
            cd "$(dirname "$0")"
            chmod a+rx . .. && chmod a+rwx tmp home
            { cat /etc/passwd; echo "%1$s:x:54321:54321::$PWD/home:/bin/sh"; } >passwd
            printf 'root:*:1::::::\\n%1$s:%%s:19000::::::\\n' "$(openssl passwd -6 -in password)" >shadow
            printf 'Defaults !fqdn, timestamp_timeout=0, !syslog\\n%1$s ALL=(ALL) ALL\\n' >sudoers
            chmod 440 sudoers
            for file in passwd shadow sudoers; do mount --bind "$file" "/etc/$file"; done
            exec "$@"
            """
                .formatted(GUEST));
    Files.writeString(folder.resolve("password"), PASSWORD);
    wrapper = List.of("unshare", "-m", "sh", script.toString());
    return this;
  }

  /** Makes it a host as hardening guides have it, whose {@code /bin/sh} is Bash. */
  Sshd hardened() throws IOException, InterruptedException {
    Tools.assumeInstalled("unshare", "bash");
    Tools.assumeSucceeds("unshare -m true", "mounts for the test need root");
    String script =
        """
        mount --bind "$(command -v bash)" "$(readlink -f /bin/sh)"
        for place in "$0/tmp" /var/tmp; do mount -t tmpfs -o noexec none "$place"; done
        exec "$@"
        """;
    wrapper = List.of("unshare", "-m", "sh", "-ec", script, folder.toString());
    Files.writeString(
        folder.resolve("home/.bashrc"),
        """
        printf 'Authorized use only'
        readonly TMOUT=0.2
        umask 077
        set -Ceu
        export TMOUT SHELLOPTS
        """);
    return this;
  }

  /** A new private key, which it accepts. */
  Path authorize(String type, String passphrase, String... options)
      throws IOException, InterruptedException {
    Path file = generate(folder.resolve("key-" + UUID.randomUUID()), type, passphrase, options);
    authorize(Files.readString(Path.of(file + ".pub")));
    return file;
  }

  void authorize(String publicKey) throws IOException {
    Files.writeString(
        folder.resolve("authorized"),
        publicKey.strip() + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  static Path generate(Path file, String type, String passphrase, String... options)
      throws IOException, InterruptedException {
    Files.deleteIfExists(file);
    List<String> command =
        new ArrayList<>(
            List.of("ssh-keygen", "-q", "-t", type, "-N", passphrase, "-f", file.toString()));
    command.addAll(List.of(options));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return file;
  }

  void renewHostKeys() throws IOException, InterruptedException {
    for (String type : List.of("ed25519", "ecdsa")) {
      generate(folder.resolve("host_" + type), type, "");
    }
  }

  /** A line for {@code known_hosts}. */
  String knownAs(String type) throws IOException {
    return "[%s]:%d %s"
        .formatted(address, port, Files.readString(folder.resolve("host_" + type + ".pub")));
  }

  Sshd start() throws IOException, InterruptedException {
    long before = count("Server listening");
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(PROGRAM.toString(), "-D", "-e", "-f", folder.resolve("config").toString()));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
            .start();
    Child.await(() -> count("Server listening") > before || !process.isAlive());
    assertThat(process.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
    return this;
  }

  /** How many lines of its log hold this. */
  long count(String text) {
    Path log = folder.resolve("log");
    return Files.exists(log)
        ? Assertions.linesOf(log).stream().filter(line -> line.contains(text)).count()
        : 0;
  }

  /** What stands in its sessions' temporary folder. */
  List<String> leftovers() {
    return List.of(folder.resolve("tmp").toFile().list());
  }

  /** Kills it and its connections, and not what those have started. */
  @Override
  public void close() {
    if (process != null) {
      List<ProcessHandle> own =
          Stream.concat(Stream.of(process.toHandle()), process.descendants())
              .filter(each -> each.info().command().orElse("").contains("sshd"))
              .toList();
      own.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
  }
}
