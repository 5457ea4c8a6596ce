import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/**
 * Runs Maven again and again in one JVM, where its own classes and the compiler stay warm. Each build loads its plug-ins
 * anew, and forks its tests as ever.
 *
 * <p>An argument file in MAVEN_OPTS puts this in the place of the main class. So it is given the path of that file, how
 * many of Maven's arguments are Throughline's, and then the rest of the command line that `mvn` made for Java. Each line
 * of its input holds other arguments for the place of Throughline's.
 */
class WarmMaven {
  static final String LAUNCHER = "org.codehaus.plexus.classworlds.launcher.Launcher";

  public static void main(String[] given) throws Exception {
    // A Maven that the build starts inherits MAVEN_OPTS, and must be an ordinary one.
    Files.write(Paths.get(given[0]), new byte[0]);
    List<String> all = Arrays.asList(given);
    int main = all.indexOf(LAUNCHER);
    if (main < 0) System.exit(1);
    int ours = all.size() - Integer.parseInt(given[1]);
    Object launcher = launcherFor(all.subList(2, main));

    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.setIn(InputStream.nullInputStream());
    PrintStream replies = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
    Properties properties = System.getProperties();
    for (String request = String.join("\0", all.subList(ours, all.size())); request != null; request = requests.readLine()) {
      List<String> args = new ArrayList<>(all.subList(main + 1, ours));
      args.addAll(Arrays.asList(request.split("\0")));
      // Maven makes a system property of each -D.
      System.setProperties((Properties) properties.clone());
      launcher.getClass().getMethod("launch", String[].class).invoke(launcher, (Object) args.toArray(new String[0]));
      System.out.flush();
      int code = (int) launcher.getClass().getMethod("getExitCode").invoke(launcher);
      if (hasLeftAProcess()) System.exit(code);
      replies.println("\nThroughline: the run ended with code " + code);
    }
    System.exit(0);
  }

  /** A server would give the next run this one's code. All that the command has started is ended when it exits. */
  static boolean hasLeftAProcess() {
    Set<ProcessHandle> own = new HashSet<>();
    for (ProcessHandle one = ProcessHandle.current(); one != null; one = one.parent().orElse(null)) own.add(one);
    return ProcessHandle.current().descendants().findAny().isPresent()
        || ProcessHandle.allProcesses().anyMatch(one -> !own.contains(one) && isMarked(one));
  }

  static boolean isMarked(ProcessHandle process) {
    try {
      String variables = Files.readString(Paths.get("/proc/" + process.pid() + "/environ"), StandardCharsets.ISO_8859_1);
      return variables.contains("THROUGHLINE_RUN=" + System.getenv("THROUGHLINE_RUN"));
    } catch (IOException notOursOrNotLinux) {
      return false;
    }
  }

  static Object launcherFor(List<String> options) throws Exception {
    for (String option : options) {
      String[] property = option.split("=", 2);
      if (option.startsWith("-D") && property.length == 2) System.setProperty(property[0].substring(2), property[1]);
    }
    URL jar = Paths.get(options.get(options.indexOf("-classpath") + 1)).toUri().toURL();
    ClassLoader loader = new URLClassLoader(new URL[] {jar});
    Thread.currentThread().setContextClassLoader(loader);
    Object launcher = loader.loadClass(LAUNCHER).getConstructor().newInstance();
    try (InputStream config = new FileInputStream(System.getProperty("classworlds.conf"))) {
      launcher.getClass().getMethod("configure", InputStream.class).invoke(launcher, config);
    }
    return launcher;
  }
}
