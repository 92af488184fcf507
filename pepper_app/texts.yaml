# Every shipped text that visitors read. A new key under `tablet` reaches the tablet's page, and a site may reword it.
tablet:
  title: {English: Hello!, French: "Bonjour\_!", German: Hallo!, Spanish: ¡Hola!}
  welcome:
    English: Look at me, then at anything on display, and I will tell you about it.
    French: Regardez-moi, puis regardez un produit, et je vous en parlerai.
    German: Schauen Sie erst mich an, dann ein Produkt, und ich erzähle Ihnen davon.
    Spanish: Míreme, mire después un producto y le hablaré de él.
  browse:
    English: Touch a product to find out more.
    French: Touchez un produit pour en savoir plus.
    German: Tippen Sie auf ein Produkt, um mehr zu erfahren.
    Spanish: Toque un producto para saber más.
  away:
    English: I am taking a break. Our team will be glad to help you.
    French: Je fais une pause. Notre équipe se fera un plaisir de vous aider.
    German: Ich mache gerade Pause. Unser Team hilft Ihnen gern.
    Spanish: Estoy haciendo una pausa. Nuestro equipo le atenderá con gusto.
  notice:
    English: My camera works out where you are looking. It keeps no pictures and recognises nobody.
    French: Ma caméra repère où vous regardez. Elle ne conserve aucune image et ne reconnaît personne.
    German: Meine Kamera ermittelt, wohin Sie schauen. Sie speichert keine Bilder und identifiziert niemanden.
    Spanish: Mi cámara detecta hacia dónde mira. No guarda imágenes ni reconoce a nadie.
  which:
    English: Which one do you mean?
    French: "Lequel vous intéresse\_?"
    German: Welches meinen Sie?
    Spanish: ¿A cuál se refiere?
  how:
    English: Touch it, or look at me and then at it again.
    French: Touchez-le, ou regardez-moi puis regardez-le de nouveau.
    German: Tippen Sie darauf, oder schauen Sie erst mich und dann noch einmal das Produkt an.
    Spanish: Tóquelo, o míreme y vuelva a mirarlo.
  instead:
    English: Or did you mean this?
    French: "Ou plutôt celui-ci\_?"
    German: Oder meinten Sie dieses?
    Spanish: ¿O se refería a este?
  back: {English: Back, French: Retour, German: Zurück, Spanish: Volver}
  more: {English: More, French: La suite, German: Mehr, Spanish: Más}

sign:
  title:
    English: Pepper looks where you look
    French: Pepper suit votre regard
    German: Pepper folgt Ihrem Blick
    Spanish: Pepper sigue su mirada
  first: {English: Look at Pepper, French: Regardez Pepper, German: Schauen Sie Pepper an, Spanish: Mire a Pepper}
  second:
    English: Look at a product
    French: Regardez un produit
    German: Schauen Sie ein Produkt an
    Spanish: Mire un producto
  third:
    English: Pepper tells you about it
    French: Pepper vous le présente
    German: Pepper stellt es Ihnen vor
    Spanish: Pepper se lo presenta
  camera:
    English: A camera is in use here
    French: Une caméra fonctionne ici
    German: Hier ist eine Kamera im Einsatz
    Spanish: Aquí funciona una cámara
  purpose:
    English: Pepper's camera works out where you are looking, to present products and to count interest in them.
    French: La caméra de Pepper repère où vous regardez, pour présenter les produits et mesurer l'intérêt qu'ils suscitent.
    German: Peppers Kamera ermittelt, wohin Sie schauen, um Produkte vorzustellen und das Interesse daran zu messen.
    Spanish: La cámara de Pepper detecta hacia dónde mira, para presentar los productos y medir el interés que despiertan.
  pictures:
    English: No picture or sound is recorded, and nobody is recognised. Our staff can see the live picture.
    French: Aucune image ni aucun son n'est enregistré, et personne n'est reconnu. Notre équipe peut voir l'image en direct.
    German: Bild und Ton werden nicht aufgezeichnet, und niemand wird identifiziert. Unser Personal kann das Livebild sehen.
    Spanish: No se graba imagen ni sonido, y no se reconoce a nadie. Nuestro personal puede ver la imagen en directo.
  kept:
    English: The time of each visit, and the products looked at or touched on the tablet, are kept for {days} days, with no name.
    French: L'heure de chaque visite et les produits regardés ou touchés sur la tablette sont conservés {days} jours, sans aucun nom.
    German: Die Uhrzeit jedes Besuchs und die betrachteten oder angetippten Produkte werden ohne Namen {days} Tage gespeichert.
    Spanish: La hora de cada visita y los productos mirados o tocados en la tableta se conservan {days} días, sin ningún nombre.
  rights:
    English: To object, to ask about your rights or to learn more, speak to our staff.
    French: Pour vous y opposer, exercer vos droits ou en savoir plus, adressez-vous à notre équipe.
    German: Für einen Widerspruch, Fragen zu Ihren Rechten oder weitere Auskünfte wenden Sie sich an unser Personal.
    Spanish: Para oponerse, ejercer sus derechos o saber más, diríjase a nuestro personal.
  responsible: {English: "Responsible:", French: "Responsable du traitement\_:", German: "Verantwortlich:", Spanish: "Responsable:"}
