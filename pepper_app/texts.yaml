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
    English: Touch it here, or answer with a nod or a shake of your head.
    French: Touchez-le ici, ou répondez d'un signe de tête.
    German: Tippen Sie hier darauf, oder antworten Sie mit Nicken oder Kopfschütteln.
    Spanish: Tóquelo aquí, o responda con un gesto de la cabeza.
  say:
    English: Say its name, or touch it here.
    French: Dites son nom, ou touchez-le ici.
    German: Sagen Sie den Namen, oder tippen Sie hier darauf.
    Spanish: Diga su nombre, o tóquelo aquí.
  listens:
    English: I listen for short answers, and record no sound.
    French: J'écoute les réponses courtes, sans enregistrer aucun son.
    German: Ich höre auf kurze Antworten und zeichne keinen Ton auf.
    Spanish: Escucho respuestas cortas y no grabo ningún sonido.
  instead:
    English: Or did you mean this?
    French: "Ou plutôt celui-ci\_?"
    German: Oder meinten Sie dieses?
    Spanish: ¿O se refería a este?
  back: {English: Back, French: Retour, German: Zurück, Spanish: Volver}
  more: {English: More, French: La suite, German: Mehr, Spanish: Más}
