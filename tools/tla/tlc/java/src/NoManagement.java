package formal.tlc;

import java.lang.reflect.Proxy;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;

/** TLC registers JMX beans that nothing can reach in a check. A real bean server only slows the start. */
public final class NoManagement extends MBeanServerBuilder {
    /** JMX makes the instance. */
    public NoManagement() {}

    static void install() {
        System.getProperties().putIfAbsent("javax.management.builder.initial", NoManagement.class.getName());
    }

    @Override
    public MBeanServer newMBeanServer(String domain, MBeanServer outer, MBeanServerDelegate delegate) {
        Class<?>[] interfaces = {MBeanServer.class};
        return (MBeanServer) Proxy.newProxyInstance(getClass().getClassLoader(), interfaces,
                (proxy, method, args) -> method.getReturnType() == boolean.class ? Boolean.FALSE : null);
    }
}
