package formal.tlc;

import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import tlc2.overrides.ITLCOverrides;

/**
 * The jars' Java overrides, less those of modules that a source replaces. TLC matches overrides by name alone, and
 * would evaluate the jar's operator in place of the user's.
 */
public final class UnshadowedOverrides implements ITLCOverrides {
    private static final String PROPERTY = "tlc2.overrides.TLCOverrides";
    private static final String INDEXES = System.getProperty(PROPERTY, PROPERTY);

    /** TLC makes the instance. */
    public UnshadowedOverrides() {}

    static void install() {
        if (!Settings.SHADOWED.isEmpty()) {
            System.setProperty(PROPERTY, UnshadowedOverrides.class.getName());
        }
    }

    @Override
    public Class<?>[] get() {
        List<Class<?>> kept = new ArrayList<>();
        for (String index : INDEXES.split(File.pathSeparator)) {
            try {
                for (Class<?> overrides : ((ITLCOverrides) Class.forName(index).getConstructor().newInstance()).get()) {
                    if (!overridesShadowedModule(overrides)) {
                        kept.add(overrides);
                    }
                }
            } catch (ClassNotFoundException noSuchIndex) {
                // TLC passes over these too.
            } catch (ReflectiveOperationException cause) {
                throw new IllegalStateException("cannot load the overrides of " + index, cause);
            }
        }
        return kept.toArray(new Class<?>[0]);
    }

    private static boolean overridesShadowedModule(Class<?> overrides) throws ReflectiveOperationException {
        for (Method method : overrides.getDeclaredMethods()) {
            for (Annotation annotation : method.getAnnotations()) {
                Class<?> kind = annotation.annotationType();
                if (kind.getName().startsWith("tlc2.overrides.")
                        && Settings.SHADOWED.contains(Reflection.call(kind, annotation, "module"))) {
                    return true;
                }
            }
        }
        return false;
    }
}
