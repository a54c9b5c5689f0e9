package dev.orrery.plugins.process;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.orrery.plugins.ctx.Reply;
import dev.orrery.plugins.text.Utf8;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Where one attempt's {@code ctx} calls arrive: its folder, whose name nobody else is told.
 *
 * <p>A client picks an ID, makes and opens the FIFO {@code .ID.wait}, writes words that each end in
 * NUL to {@code .ID.request}, and writes {@code call FOLDER ID} to the launcher's {@code events}.
 * Then it reads one line from its FIFO, with text escaped for {@code printf %b}:
 *
 * <ul>
 *   <li>{@code print TEXT} or {@code fail TEXT};
 *   <li>{@code file}: the output is in {@code .ID.reply};
 *   <li>{@code save PATH}: copy {@code .ID.reply} there;
 *   <li>nothing: the attempt has ended.
 * </ul>
 */
record Endpoint(Path folder) {
  // Escaped, this much still fits in the smallest pipe, so that a reply never waits for its client.
  private static final int LONGEST_TEXT = 3000;

  // Shells read a FIFO byte by byte; above this, starting cat is faster.
  private static final int LONGEST_PRINT = 1000;

  String url() {
    return "fifo://" + folder;
  }

  /** Answers an event, if it is a call to this endpoint. */
  void serve(String event, Listener listener) throws InterruptedException {
    String prefix = "call " + folder.getFileName() + " ";
    if (!event.startsWith(prefix) || event.contains("/")) {
      return;
    }
    String call = "." + event.substring(prefix.length());
    String line = "";
    try {
      line = lineFor(listener.call(take(folder.resolve(call + ".request"))), call);
    } catch (IOException e) {
      line = "fail " + escaped(Utf8.encode("the call was lost: " + e));
    } finally {
      wake(folder.resolve(call + ".wait"), line);
    }
  }

  /** Fails every call that still waits. No new one must be able to find the folder. */
  void failWaitingCalls() throws IOException {
    try (DirectoryStream<Path> calls = Files.newDirectoryStream(folder, ".*.wait")) {
      calls.forEach(fifo -> wake(fifo, ""));
    }
  }

  private static List<String> take(Path request) throws IOException {
    String[] words = Utf8.decode(Files.readAllBytes(request)).split("\0", -1);
    Files.delete(request);
    return Arrays.asList(words).subList(0, words.length - 1);
  }

  private String lineFor(Reply reply, String call) throws IOException {
    if (reply instanceof Reply.Fail fail) {
      return "fail " + escaped(Utf8.encode(fail.message()));
    } else if (reply instanceof Reply.Save save) {
      Files.write(folder.resolve(call + ".reply"), save.content());
      return "save " + escaped(Utf8.encode(save.path()));
    }
    byte[] output = ((Reply.Print) reply).output();
    if (output.length <= LONGEST_PRINT) {
      return "print " + escaped(output);
    }
    Files.write(folder.resolve(call + ".reply"), output);
    return "file ";
  }

  private static String escaped(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < Math.min(bytes.length, LONGEST_TEXT); i++) {
      int b = Byte.toUnsignedInt(bytes[i]);
      if (b >= ' ' && b <= '~' && b != '\\') {
        text.append((char) b);
      } else {
        text.append("\\0").append(b >> 6).append((b >> 3) & 7).append(b & 7);
      }
    }
    return text.toString();
  }

  /** The FIFO loses its name while the line is in it, so no client can open it and find none. */
  private static void wake(Path fifo, String line) {
    try (RandomAccessFile pipe = Fifos.open(fifo)) {
      Files.delete(fifo);
      pipe.write((line + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      // The script has removed its own folder, and there is no other way to its client.
    }
  }
}
