import java.io.File;
import java.io.FileOutputStream;
import java.util.Map;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.*;
import org.eclipse.emf.ecore.resource.*;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.xmi.XMLResource;
import org.eclipse.emf.ecore.xmi.impl.XMIResourceFactoryImpl;

/** Loads the files, metamodels first, and saves each into the folder as NUMBER.plain and NUMBER.verbose. */
public class Resave {
  public static void main(String[] folderAndFiles) throws Exception {
    EcorePackage.eINSTANCE.eClass();
    ResourceSet set = new ResourceSetImpl();
    set.getResourceFactoryRegistry().getExtensionToFactoryMap().put("*", new XMIResourceFactoryImpl());
    Map<String, Map<String, Object>> styles = Map.of(
        "plain", Map.of(XMLResource.OPTION_LINE_WIDTH, 40),
        "verbose", Map.of(
            XMLResource.OPTION_KEEP_DEFAULT_CONTENT, true,
            XMLResource.OPTION_SAVE_TYPE_INFORMATION, true,
            XMLResource.OPTION_USE_ENCODED_ATTRIBUTE_STYLE, false));
    for (int number = 1; number < folderAndFiles.length; number++) {
      Resource model = set.getResource(URI.createFileURI(folderAndFiles[number]), true);
      if (model.getContents().get(0) instanceof EPackage metamodel && metamodel.getNsURI() != null
          && !metamodel.getNsURI().equals(EcorePackage.eNS_URI)) {
        set.getPackageRegistry().put(metamodel.getNsURI(), metamodel);
      }
      for (var style : styles.entrySet()) {
        try (var out = new FileOutputStream(new File(folderAndFiles[0], (number - 1) + "." + style.getKey()))) {
          model.save(out, style.getValue());
        }
      }
    }
  }
}
