package formal.apalache;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Apalache's servers have no authentication, and no option to listen on less than every interface. */
final class Loopback {
    private static final Socket RESERVATION = new Socket();

    private Loopback() {}

    /** Makes "every interface" mean loopback in this JVM, and returns a free port there. */
    static int confineAndReservePort() throws IOException, ReflectiveOperationException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Field network = InetAddress.class.getDeclaredField("impl");
        network.setAccessible(true);
        Field wildcard = network.get(null).getClass().getDeclaredField("anyLocalAddress");
        wildcard.setAccessible(true);
        wildcard.set(network.get(null), loopback);
        if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
            throw new IllegalStateException("This JDK does not let a server be confined to loopback.");
        }

        RESERVATION.setReuseAddress(true);
        RESERVATION.bind(new InetSocketAddress(loopback, 0));
        int port = RESERVATION.getLocalPort();
        // Linux lets the server share the port with this socket, and meanwhile hands it to nobody else.
        if (!System.getProperty("os.name").equals("Linux")) {
            RESERVATION.close();
        }
        return port;
    }
}
