package formal.tlc;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.server.RMISocketFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * TLC 1.7 exports its fingerprint set over RMI even when it runs alone. That opens a port on every interface, and the
 * thread that waits on it delays the JVM's exit by 0.3 s. This gives RMI a socket that is bound to nothing.
 */
final class NoSockets extends RMISocketFactory {
    static void install() throws IOException {
        System.setProperty("java.rmi.server.hostname", "localhost");
        setSocketFactory(new NoSockets());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        throw new IOException("a check has no network");
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
        return new ServerSocket() {
            @Override
            public int getLocalPort() {
                return 1;
            }

            @Override
            public Socket accept() {
                while (true) {
                    LockSupport.park();
                }
            }
        };
    }
}
